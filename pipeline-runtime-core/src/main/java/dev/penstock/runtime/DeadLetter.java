package dev.penstock.runtime;

/** A record that a run rejected. */
public interface DeadLetter {
  String position();

  String reason();

  String content();
}
