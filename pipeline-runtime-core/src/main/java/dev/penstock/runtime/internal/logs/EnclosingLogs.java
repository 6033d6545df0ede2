package dev.penstock.runtime.internal.logs;

import java.io.File;
import java.io.IOException;
import java.util.Map;

/**
 * The logs of the jobs that have launched this process. They know nothing of our pipeline's secrets
 * or of how sensitive its data is, so we ask them to stop by making a file that each one names.
 */
public final class EnclosingLogs {
  private static final String VARIABLE = "PIPELINE_LOG_STOP_FILES";

  private EnclosingLogs() {}

  /** Adds a file to the variables of a child. Its log must stop once that file exists. */
  public static void offer(Map<String, String> environment, File stopFile) {
    environment.merge(VARIABLE, stopFile.getPath(), (outer, own) -> outer + "\n" + own);
  }

  static boolean exist(Map<String, String> environment) {
    return environment.containsKey(VARIABLE);
  }

  static void stop(Map<String, String> environment) {
    for (String name : environment.getOrDefault(VARIABLE, "").lines().toList()) {
      try {
        boolean unused = new File(name).createNewFile();
      } catch (IOException e) {
        // That job has ended, and its folder has gone.
      }
    }
  }
}
