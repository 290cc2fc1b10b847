package dev.starloom.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Print a script that completes verbs and options in bash and zsh.",
    footer = "  source <(starloom completion)")
final class CompletionCommand extends Verb {
  @Override
  public void run() {
    out().print(AutoComplete.bash("starloom", commandLine().getParent()));
  }
}
