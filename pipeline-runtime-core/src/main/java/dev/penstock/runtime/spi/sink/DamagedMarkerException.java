package dev.penstock.runtime.spi.sink;

import java.io.IOException;

/** Something is in the place of a slot's marker or link, and is not one that the sink wrote. */
public final class DamagedMarkerException extends IOException {
  /** The message is a clause, as that of a {@link SinkException} is. */
  public DamagedMarkerException(String message) {
    super(message);
  }
}
