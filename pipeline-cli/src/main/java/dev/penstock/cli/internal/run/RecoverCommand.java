package dev.penstock.cli.internal.run;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.recovery.RecoveryReport;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.view.RunViews;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
    name = "recover",
    description =
        "End attempts whose lease ran out, finish publications, repair links, and delete dead output.")
public final class RecoverCommand extends BaseCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    RecoveryReport recovery = runtime().recoverAll();
    String done =
        "Ended %s, finished %s, repaired %s and deleted %s."
            .formatted(
                SafeText.count(recovery.expired().size(), "expired attempt"),
                SafeText.count(recovery.finished().size(), "publication"),
                SafeText.count(recovery.links(), "link"),
                SafeText.count(recovery.deleted(), "dead version"));
    String runs =
        recovery.runs().isEmpty()
            ? ""
            : "\n"
                + RunsCommand.table(recovery.runs()).render("")
                + "\nLaunch these again, to run or deliver what is left.";
    print(recovery.runs().stream().map(RunViews::run).toList(), done + runs);
    Optional<PipelineException> left = recovery.unrepaired();
    left.ifPresent(problem -> System.err.println(problem.getMessage()));
    return left.map(PipelineException::exitCode).orElse(ExitCode.OK).value();
  }
}
