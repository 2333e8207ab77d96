<?php
// Parses templates with PHP. See real.rs for what goes in and comes out.
$results = [];
foreach (json_decode(stream_get_contents(STDIN)) as $source) {
    try {
        $code = '';
        foreach (PhpToken::tokenize($source, TOKEN_PARSE) as $token) {
            // A closing tag takes in the line break after it.
            $code .= $token->is([T_INLINE_HTML, T_CLOSE_TAG]) ? '' : $token->text;
        }
        $results[] = [md5($code)];
    } catch (ParseError) {
        $results[] = null;
    }
}
echo json_encode($results);
