<?php
// Renders templates with PHP, or with Laravel's compiler. See commute.rs for what goes in and comes out.
use Illuminate\Filesystem\Filesystem;
use Illuminate\View\{ComponentAttributeBag, Compilers\BladeCompiler, Concerns\ManagesLoops};

const LIBRARY = 'renderers/debian/usr/share/php/';

spl_autoload_register(function ($class) {
    $path = strtr($class, '\\', '/') . '.php';
    // Debian keeps some of `Support` in the folders of other packages.
    foreach (['Support', 'Collections', 'Macroable'] as $folder) {
        $file = LIBRARY . str_replace('Illuminate/Support', "Illuminate/$folder", $path);
        if (is_file($file)) {
            return require $file;
        }
    }
});
require LIBRARY . 'Illuminate/Support/helpers.php';
require LIBRARY . 'Illuminate/Collections/helpers.php';

function render($program, $a, $b)
{
    [$v, $list, $r] = ['v', [1, 2], ["it's" => 1]];
    $attributes = new ComponentAttributeBag(['class' => 'given', 'title' => 'given']);
    $__env = new class {
        use ManagesLoops;
    };
    ob_start();
    try {
        eval("?>$program");
        return ob_get_contents();
    } finally {
        ob_end_clean();
    }
}

$results = [];
foreach (json_decode(stream_get_contents(STDIN)) as $source) {
    try {
        if ($argv[1] === 'blade') {
            $source = (new BladeCompiler(new Filesystem(), sys_get_temp_dir()))->compileString($source);
        }
        $results[] = array_map(fn ($both) => render($source, $both > 1, $both % 2 > 0), [0, 1, 2, 3]);
    } catch (Throwable $error) {
        fwrite(STDERR, $error->getMessage() . "\n");
        $results[] = null;
    }
}
echo json_encode($results);
