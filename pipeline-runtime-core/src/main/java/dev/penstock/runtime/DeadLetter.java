package dev.penstock.runtime;

/** A record that a run rejected. */
public interface DeadLetter {
  /** Where the source had it, as the job told {@link Records#reject}. */
  String position();

  String reason();

  /** The record as the job gave it. It is data, so keep it out of logs. */
  String content();
}
