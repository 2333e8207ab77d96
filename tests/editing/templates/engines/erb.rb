# Parses templates with ERB and Ruby. See real.rs for what goes in and comes out.
require 'erb'
require 'json'

results = JSON.parse($stdin.binmode.read).map do |source|
  # Rails lets `<%=` open a block, which ERB itself allows only `<%` to do.
  program = ERB.new(source.gsub(/<%=+/, '<%'), trim_mode: '-').src
  RubyVM::InstructionSequence.compile("def view\n#{program}\nend")
  source.scan(/<%.*?%>/m)
rescue SyntaxError
  nil
end
print JSON.generate(results)
