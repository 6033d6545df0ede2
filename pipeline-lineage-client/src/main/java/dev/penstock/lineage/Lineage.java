package dev.penstock.lineage;

import dev.penstock.lineage.internal.EventExport;
import dev.penstock.lineage.internal.TrackedJob;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunContext;
import dev.penstock.runtime.internal.events.LineageConfig;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.ControlPlane;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reports lineage for a job that has no store, and gives the events of a stored run. */
public final class Lineage {
  /** A job's work, which may say what it reads and writes. */
  @FunctionalInterface
  public interface Work<E extends Exception> {
    void run(Datasets datasets) throws E;
  }

  /**
   * Takes the places that a job uses, from any thread. A place is a path, a URI or a JDBC URL; its
   * user, password and options are left out. The first 200 are kept. Only Penstock implements it.
   */
  public interface Datasets {
    /** Notes a place that the job read. */
    void read(String location);

    /** Adds to the rows that were written there. */
    void written(String location, long rows);
  }

  private Lineage() {}

  /**
   * Does the work on this thread, and reports it as one OpenLineage run with the context's inputs,
   * outputs, interval and parent. If lineage is not configured, it only does the work.
   *
   * <p>What the work throws is thrown on, and no fault of lineage is. At the end it waits at most 5
   * seconds for the backend. With no store to keep them, events that are not accepted by then are
   * lost, and a job that is killed leaves its run open.
   */
  public static <E extends Exception> void track(RunContext context, Work<E> work) throws E {
    String caller =
        StackWalker.getInstance()
            .walk(frames -> frames.skip(1).findFirst())
            .map(StackWalker.StackFrame::getClassName)
            .orElse("job");
    TrackedJob.run(context, caller, System.getenv(), work);
  }

  /**
   * A run's events so far, in order, each as one line of JSON. They are the very bytes that a
   * backend is sent, and are there whether or not lineage was configured when it ran.
   *
   * @throws PipelineException if the run is unknown
   */
  public static List<String> events(ControlPlane store, String runId) {
    List<String> events = new ArrayList<>();
    EventExport.export(
        RuntimeStore.of(store).outbox(),
        Optional.of(runId),
        LineageConfig.of(System.getenv()),
        events::add);
    return List.copyOf(events);
  }
}
