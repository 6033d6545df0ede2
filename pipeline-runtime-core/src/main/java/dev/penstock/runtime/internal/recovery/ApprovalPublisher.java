package dev.penstock.runtime.internal.recovery;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.protocol.ApprovalStore;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.LaunchableRun;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.publish.HeldOutputCheck;
import dev.penstock.runtime.internal.publish.LocationGuard;
import dev.penstock.runtime.internal.publish.MarkerGuard;
import dev.penstock.runtime.internal.publish.OutputPublisher;
import dev.penstock.runtime.internal.publish.SinkHousekeeping;
import dev.penstock.runtime.internal.publish.TableCursor;
import dev.penstock.runtime.internal.sink.SinkFailures;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Publication;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Approves or rejects a blocked run, and then publishes or deletes its output. It delivers no
 * events.
 */
public final class ApprovalPublisher {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  private final RuntimeStore store;
  private final WorkerPlugins plugins;
  private final OutputPublisher publisher;
  private final SinkHousekeeping housekeeping;

  /**
   * The run's output cannot be published until someone mends the cause, so a retry does not help.
   */
  public static final class ApprovalRefused extends PipelineException {
    private ApprovalRefused(String message) {
      super(ExitCode.FAILED, message);
    }
  }

  public ApprovalPublisher(RuntimeStore store, WorkerPlugins plugins) {
    this.store = store;
    this.plugins = plugins;
    publisher = new OutputPublisher(store.upkeep(), plugins);
    housekeeping = new SinkHousekeeping(store.upkeep(), plugins);
  }

  public Approval approve(String id, String reason) {
    Optional<Approval> blocked =
        StoreRetry.briefly(() -> store.approvals().find(id)).filter(this::holdsOutput);
    // The id may be a prefix or a run's. From here on the approval's own is used, so that only what
    // was verified is approved.
    String named = blocked.map(Approval::id).orElse(id);
    boolean verified = blocked.isPresent() && verify(order(blocked.get()));
    while (true) {
      ApprovalStore.ApprovalReply answer =
          StoreRetry.briefly(() -> store.consent().approve(named, reason, verified));
      if (answer.obstacle().isEmpty()) {
        blocked.ifPresent(approval -> publish(approval, verified));
        return answer.approval();
      }
      Optional<StoredRun> unused = publisher.finish(answer.obstacle().get());
    }
  }

  public Approval reject(String id, String reason) {
    Approval rejected = StoreRetry.briefly(() -> store.consent().reject(id, reason));
    if (holdsOutput(rejected)) {
      for (AssetLayout layout : reached(order(rejected))) {
        int unused = housekeeping.cleanUp(layout, problem -> LOG.warn("{}", problem.getMessage()));
      }
    }
    return rejected;
  }

  /**
   * Checks that the blocked output is still fit to publish. Returns false if this machine cannot
   * see all of it.
   */
  private boolean verify(LaunchableRun order) {
    String runId = order.run().runId();
    if (order.run().publication() != Publication.BLOCKED) {
      return false;
    }
    List<AssetLayout> reached = reached(order);
    for (AssetLayout layout : reached) {
      Optional<String> objection = objection(runId, layout);
      // Another approver may have published it meanwhile, which drops a table's staging.
      if (objection.isPresent()
          && StoreRetry.briefly(() -> store.dispatch().order(runId)).run().publication()
              == Publication.BLOCKED) {
        String message = "Cannot approve run " + runId + ": " + objection.get();
        store.consent().refused(runId, message);
        throw new ApprovalRefused(message);
      }
    }
    return reached.size() == order.layouts().size();
  }

  private Optional<String> objection(String runId, AssetLayout layout) {
    PublicationStore upkeep = store.upkeep();
    try {
      TableCursor.align(upkeep, plugins, layout, false);
      Optional<PublicationStore.HeldOutput> held = StoreRetry.briefly(() -> upkeep.held(runId));
      List<AssetSlot> slots =
          held.stream()
              .flatMap(found -> found.versions().stream())
              .map(Sink.Sealed::slot)
              .filter(slot -> slot.asset().equals(layout.asset()))
              .toList();
      if (held.isEmpty() || slots.isEmpty()) {
        return Optional.empty();
      }
      // An increment builds on the table's rows, so it cannot replace rows that the table has lost.
      Optional<String> objection =
          new MarkerGuard(upkeep, plugins).objection(layout, slots, !layout.isIncremental());
      if (objection.isEmpty()) {
        objection =
            new MarkerGuard(upkeep, plugins).rolledBack(layout, slot -> layout.isIncremental());
      }
      if (objection.isEmpty()) {
        objection = new LocationGuard(upkeep, plugins).take(layout, false, true);
      }
      return objection.isPresent()
          ? objection
          : HeldOutputCheck.objection(plugins, layout, held.get())
              .map(why -> why + " Launch it again.");
    } catch (IOException e) {
      String failed =
          "Cannot verify %s: %s. Nothing was approved"
              .formatted(layout.asset(), IoErrors.describe(e));
      throw SinkFailures.isLasting(e)
          ? new ApprovalRefused(failed + "; mend that first, or reject the run.")
          : new PipelineException(ExitCode.RETRYABLE, failed + "; try again.");
    }
  }

  private void publish(Approval approval, boolean verified) {
    LaunchableRun order = order(approval);
    List<AssetLayout> reached = reached(order);
    if (reached.size() < order.layouts().size()) {
      LOG.warn(
          "This machine does not reach the outputs of run {}. They are shown to readers at its next launch, or by 'pipeline recover' where they are.",
          approval.subject());
      return;
    }
    // The publisher verifies the output again, since only now can no other increment come between.
    Optional<StoredRun> voided =
        publisher.finish(approval.subject()).filter(run -> run.publication() == Publication.VOID);
    voided.flatMap(StoredRun::failure).ifPresent(failure -> LOG.warn("{}", failure.message()));
    Optional<PipelineException> trouble =
        housekeeping.afterLaunch(
            reached,
            reached.stream().map(AssetLayout::asset).toList(),
            order(approval).run(),
            verified);
    if (trouble.isPresent()) {
      throw trouble.get();
    }
  }

  /** A stream keeps nothing of a blocked step, and reads its input again instead. */
  private boolean holdsOutput(Approval approval) {
    return approval.kind() == Approval.Kind.PUBLISH
        && order(approval).layouts().stream().noneMatch(AssetLayout::isStreamed);
  }

  private List<AssetLayout> reached(LaunchableRun order) {
    return order.layouts().stream().filter(plugins::has).toList();
  }

  private LaunchableRun order(Approval approval) {
    return StoreRetry.briefly(() -> store.dispatch().order(approval.subject()));
  }
}
