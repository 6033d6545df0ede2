package dev.penstock.cli.internal.run;

import static java.util.Objects.requireNonNull;

import dev.penstock.cli.internal.Main;
import dev.penstock.cli.internal.session.CommandSession;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.launch.DefaultPipelineRuntime;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.recovery.RecoveryReport;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

/** {@code pipeline recover}. */
@Command(
    name = "recover",
    description =
        "End attempts whose lease ran out, finish publications, repair links, and delete dead output.")
public final class RecoverCommand implements Callable<Integer> {
  @ParentCommand private @Nullable Main main;

  @Override
  public Integer call() {
    CommandSession session = requireNonNull(main).session();
    WorkerSettings settings = session.settings();
    RecoveryReport recovery;
    try (RuntimeStore store = settings.openExistingStore()) {
      recovery = DefaultPipelineRuntime.forProcess(store, settings).recoverAll();
    }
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
    session.print(RunsCommand.views(recovery.runs()), done + runs);
    Optional<PipelineException> left = recovery.unrepaired();
    left.ifPresent(problem -> System.err.println(problem.getMessage()));
    return left.map(PipelineException::exitCode).orElse(ExitCode.OK).value();
  }
}
