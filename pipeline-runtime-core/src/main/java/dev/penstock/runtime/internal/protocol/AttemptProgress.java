package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.model.dataset.DatasetAccess;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What an attempt has to show for itself, however it ends.
 *
 * @param deadLetters the file of the records that it rejected
 */
public record AttemptProgress(Map<String, Long> progress, List<DatasetAccess> touched, Optional<String> deadLetters) {
  public boolean isEmpty() {
    return progress.isEmpty() && touched.isEmpty() && deadLetters.isEmpty();
  }
}
