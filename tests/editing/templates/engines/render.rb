# Renders templates with ERB. See commute.rs for what goes in and comes out.
require 'erb'
require 'json'

results = JSON.parse($stdin.read).map do |source|
  [false, true].product([false, true]).map do |a, b|
    ERB.new(source).result_with_hash(a: a, b: b, v: 'v', list: [1, 2])
  end
rescue SyntaxError
  nil
end
print JSON.generate(results)
