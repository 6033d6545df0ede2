package dev.penstock.cli.internal;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.launch.Settings;
import dev.penstock.runtime.internal.protocol.Store;
import dev.penstock.runtime.internal.run.Engine;
import dev.penstock.runtime.internal.run.Recovery;
import dev.penstock.runtime.internal.text.Plain;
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
final class RecoverCommand implements Callable<Integer> {
  @ParentCommand private @Nullable Main main;

  @Override
  public Integer call() {
    Session session = requireNonNull(main).session();
    Settings settings = session.settings();
    Recovery recovery;
    try (Store store = settings.openExistingStore()) {
      recovery = Engine.forProcess(store, settings).recoverAll();
    }
    String done =
        "Ended %s, finished %s, repaired %s and deleted %s."
            .formatted(
                Plain.count(recovery.expired().size(), "expired attempt"),
                Plain.count(recovery.finished().size(), "publication"),
                Plain.count(recovery.links(), "link"),
                Plain.count(recovery.deleted(), "dead version"));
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
