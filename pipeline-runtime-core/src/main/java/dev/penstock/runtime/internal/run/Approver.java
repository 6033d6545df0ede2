package dev.penstock.runtime.internal.run;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.model.StoredRun;
import dev.penstock.runtime.internal.protocol.Consent;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Order;
import dev.penstock.runtime.internal.protocol.Store;
import dev.penstock.runtime.internal.protocol.Upkeep;
import dev.penstock.runtime.internal.sink.Sink;
import dev.penstock.runtime.internal.sink.SinkException;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Publication;
import java.io.IOException;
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

  /** What a run holds back cannot be published as things stand, however often it is tried. */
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
        blocked.ifPresent(approval -> publish(approval, verified));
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
    if (order.run().publication() != Publication.BLOCKED) {
      return false;
    }
    List<Layout> reached = reached(order);
    for (Layout layout : reached) {
      Optional<String> objection = objection(runId, layout);
      // Another approver may have published it meanwhile, which drops a table's staging.
      if (objection.isPresent()
          && Patience.briefly(() -> store.dispatch().order(runId)).run().publication()
              == Publication.BLOCKED) {
        String message = "Cannot approve run " + runId + ": " + objection.get();
        store.consent().refused(runId, message);
        throw new Objection(message);
      }
    }
    return reached.size() == order.layouts().size();
  }

  private Optional<String> objection(String runId, Layout layout) {
    Upkeep upkeep = store.upkeep();
    try {
      TableCursor.align(upkeep, ports, layout, false);
      Optional<Upkeep.Held> held = Patience.briefly(() -> upkeep.held(runId));
      List<Slot> slots =
          held.stream()
              .flatMap(found -> found.versions().stream())
              .map(Sink.Sealed::slot)
              .filter(slot -> slot.asset().equals(layout.asset()))
              .toList();
      if (held.isEmpty() || slots.isEmpty()) {
        return Optional.empty();
      }
      // An increment builds on what the table has, so it cannot stand in for what that has lost.
      Optional<String> objection =
          new Markers(upkeep, ports).objection(layout, slots, !layout.isIncremental());
      if (objection.isEmpty()) {
        objection = new Markers(upkeep, ports).rolledBack(layout, slot -> layout.isIncremental());
      }
      if (objection.isEmpty()) {
        objection = new LocationGuard(upkeep, ports).take(layout, false, true);
      }
      return objection.isPresent()
          ? objection
          : WaitingOutput.objection(ports, layout, held.get())
              .map(why -> why + " Launch it again.");
    } catch (IOException e) {
      String failed =
          "Cannot verify %s: %s. Nothing was approved"
              .formatted(layout.asset(), IoErrors.describe(e));
      throw SinkException.isLasting(e)
          ? new Objection(failed + "; mend that first, or reject the run.")
          : new PipelineException(ExitCode.RETRYABLE, failed + "; try again.");
    }
  }

  private void publish(Approval approval, boolean verified) {
    Order order = order(approval);
    List<Layout> reached = reached(order);
    if (reached.size() < order.layouts().size()) {
      LOG.warn(
          "This machine does not reach the outputs of run {}. They are shown to readers at its next launch, or by 'pipeline recover' where they are.",
          approval.subject());
      return;
    }
    // Verified once more, since only now can no other increment come between.
    Optional<StoredRun> voided =
        publisher.finish(approval.subject()).filter(run -> run.publication() == Publication.VOID);
    voided.flatMap(StoredRun::failure).ifPresent(failure -> LOG.warn("{}", failure.message()));
    Optional<PipelineException> trouble =
        housekeeping.afterLaunch(
            reached, reached.stream().map(Layout::asset).toList(), order(approval).run(), verified);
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
