package dev.penstock.runtime.spi.sink;

import java.io.IOException;

/** A slot's marker or link is there, and is not one that a sink wrote. */
public final class DamagedMarkerException extends IOException {
  /** The message is a clause, to follow "Cannot ...: ". */
  public DamagedMarkerException(String message) {
    super(message);
  }
}
