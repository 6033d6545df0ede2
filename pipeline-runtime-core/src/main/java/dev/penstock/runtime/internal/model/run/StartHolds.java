package dev.penstock.runtime.internal.model.run;

import dev.penstock.runtime.internal.text.SafeText;
import java.util.List;

/**
 * Words what holds a run back other than its inputs and approvals, as an entry of its {@code
 * waitingFor}, and recognises those words again.
 */
public final class StartHolds {
  // The words with which each kind of entry starts. They are stored, so they must not change.
  public static final String PAUSE = "its pipeline to be resumed";
  public static final String POOL = "a place in the pool ";

  private StartHolds() {}

  public static String pause(String pausedBy, String reason) {
    return "%s (paused by %s: %s)".formatted(PAUSE, pausedBy, SafeText.shorten(reason, 300));
  }

  public static String pool(String name) {
    return POOL + name;
  }

  public static boolean isPause(List<String> waitingFor) {
    return waitingFor.size() == 1 && waitingFor.get(0).startsWith(PAUSE);
  }

  public static boolean isPool(List<String> waitingFor) {
    return waitingFor.size() == 1 && waitingFor.get(0).startsWith(POOL);
  }
}
