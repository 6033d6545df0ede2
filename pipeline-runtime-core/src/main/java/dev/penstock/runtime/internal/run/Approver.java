package dev.penstock.runtime.internal.run;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.model.StoredRun;
import dev.penstock.runtime.internal.protocol.Consent;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Order;
import dev.penstock.runtime.internal.protocol.Store;
import dev.penstock.runtime.internal.sink.Sink;
import dev.penstock.runtime.internal.sink.SinkException;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.store.Approval;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides an approval, and does in the sinks what follows from it. It delivers no events. */
public final class Approver {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  private final Store store;
  private final Ports ports;
  private final Publisher publisher;
  private final Housekeeping housekeeping;

  /** What a run holds back is no longer fit to be published. */
  public static final class Objection extends PipelineException {
    private Objection(String message) {
      super(ExitCode.FAILED, message);
    }
  }

  public Approver(Store store, Ports ports) {
    this.store = store;
    this.ports = ports;
    publisher = new Publisher(store.upkeep(), ports);
    housekeeping = new Housekeeping(store.upkeep(), ports);
  }

  public Approval approve(String id, String reason) {
    Optional<Approval> blocked =
        Patience.briefly(() -> store.approvals().find(id))
            .filter(found -> found.kind() == Approval.Kind.PUBLISH);
    // By its own id from here on, so that nothing is approved but what was verified.
    String named = blocked.map(Approval::id).orElse(id);
    boolean verified = blocked.isPresent() && verify(order(blocked.get()));
    while (true) {
      Consent.Approved answer =
          Patience.briefly(() -> store.consent().approve(named, reason, verified));
      if (answer.obstacle().isEmpty()) {
        blocked.ifPresent(this::publish);
        return answer.approval();
      }
      Optional<StoredRun> unused = publisher.finish(answer.obstacle().get());
    }
  }

  public Approval reject(String id, String reason) {
    Approval rejected = Patience.briefly(() -> store.consent().reject(id, reason));
    if (rejected.kind() == Approval.Kind.PUBLISH) {
      for (Layout layout : reached(order(rejected))) {
        int unused = housekeeping.cleanUp(layout, problem -> LOG.warn("{}", problem.getMessage()));
      }
    }
    return rejected;
  }

  /** False if this machine cannot see all that is held. */
  private boolean verify(Order order) {
    String runId = order.run().runId();
    List<Sink.Sealed> held = Patience.briefly(() -> store.consent().held(runId));
    List<Layout> reached = reached(order);
    for (Layout layout : reached) {
      List<Sink.Sealed> own =
          held.stream().filter(each -> each.slot().asset().equals(layout.asset())).toList();
      Optional<String> objection = own.isEmpty() ? Optional.empty() : objection(layout, own);
      // Another approver may have published it meanwhile, which drops a table's staging.
      if (objection.isPresent() && !Patience.briefly(() -> store.consent().held(runId)).isEmpty()) {
        String message = "Cannot approve run " + runId + ": " + objection.get();
        store.consent().refused(runId, message);
        throw new Objection(message);
      }
    }
    return reached.size() == order.layouts().size();
  }

  private Optional<String> objection(Layout layout, List<Sink.Sealed> held) {
    String changed =
        "what it holds of "
            + layout.asset()
            + " is no longer what was checked. Reject it, and launch it again.";
    try {
      ports.sink(layout).verify(layout, held);
      return new Markers(store.upkeep(), ports)
          .objection(layout, held.stream().map(Sink.Sealed::slot).toList(), true);
    } catch (JobFailure | NoSuchFileException e) {
      return Optional.of(changed);
    } catch (IOException e) {
      if (e instanceof SinkException known && known.isHopeless()) {
        return Optional.of(changed);
      }
      throw new PipelineException(
          ExitCode.RETRYABLE,
          "Cannot verify %s: %s. Nothing was approved; try again."
              .formatted(layout.asset(), IoErrors.describe(e)));
    }
  }

  private void publish(Approval approval) {
    Order order = order(approval);
    List<Layout> reached = reached(order);
    if (reached.size() < order.layouts().size()) {
      LOG.warn(
          "This machine does not reach the outputs of run {}. They are shown to readers at its next launch, or by 'pipeline recover' where they are.",
          approval.subject());
      return;
    }
    Optional<StoredRun> unused = publisher.finish(approval.subject());
    Optional<PipelineException> trouble =
        housekeeping.afterLaunch(
            reached, reached.stream().map(Layout::asset).toList(), order(approval).run());
    if (trouble.isPresent()) {
      throw trouble.get();
    }
  }

  private List<Layout> reached(Order order) {
    return order.layouts().stream().filter(ports::has).toList();
  }

  private Order order(Approval approval) {
    return Patience.briefly(() -> store.dispatch().order(approval.subject()));
  }
}
