package dev.penstock.runtime.internal.run;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Pending;
import dev.penstock.runtime.internal.protocol.Upkeep;
import dev.penstock.runtime.store.RunRecord;
import java.util.ArrayList;
import java.util.List;

/** Finishes in the sinks what workers left undone. Any process may, at any time. */
public final class Mender {
  private final Upkeep upkeep;
  private final Ports ports;
  private final List<RunRecord> finished = new ArrayList<>();
  private final List<PipelineException> problems = new ArrayList<>();
  private int links;
  private int deleted;

  public Mender(Upkeep upkeep, Ports ports) {
    this.upkeep = upkeep;
    this.ports = ports;
  }

  /** Also ends expired attempts, and counts a publication that is out of reach as a problem. */
  public Recovery everything() {
    List<RunRecord> expired = List.copyOf(Patience.briefly(upkeep::endExpiredAttempts));
    Patience.briefly(upkeep::publishing).forEach(this::finish);
    // A table whose connection this machine does not have is another's to clean up.
    Patience.briefly(upkeep::layouts).stream()
        .filter(ports::reaches)
        .forEach(layout -> mend(layout, true));
    return new Recovery(expired, finished, links, deleted, problems);
  }

  /**
   * Leaves to other machines what this one does not have.
   *
   * @param cleanUp whether to visit every asset for what is dead, which takes far longer
   */
  public Recovery whatIsHere(boolean cleanUp) {
    for (String runId : upkeep.publishing()) {
      if (upkeep.pending(runId).filter(this::isHere).isPresent()) {
        finish(runId);
      }
    }
    (cleanUp ? upkeep.layouts() : upkeep.dirtyLayouts())
        .stream().filter(ports::has).forEach(layout -> mend(layout, cleanUp));
    return new Recovery(List.of(), finished, links, deleted, problems);
  }

  private boolean isHere(Pending pending) {
    return pending.changes().stream().allMatch(change -> ports.has(change.layout()));
  }

  private void finish(String runId) {
    try {
      new Publisher(upkeep, ports).finish(runId).ifPresent(finished::add);
    } catch (PipelineException e) {
      problems.add(e);
    }
  }

  private void mend(Layout layout, boolean cleanUp) {
    Housekeeping housekeeping = new Housekeeping(upkeep, ports);
    links += housekeeping.relink(layout, (slot, problem) -> problems.add(problem));
    if (cleanUp) {
      deleted += housekeeping.cleanUp(layout, problems::add);
    }
  }
}
