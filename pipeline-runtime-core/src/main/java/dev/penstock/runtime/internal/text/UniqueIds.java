package dev.penstock.runtime.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;

/** Makes identifiers and digests. */
public final class UniqueIds {
  private UniqueIds() {}

  /** A version 7 UUID. Its time keeps indexes compact; runs are not ordered by it. */
  public static String next() {
    UUID random = UUID.randomUUID();
    long high =
        (System.currentTimeMillis() << 16) | 0x7000 | (random.getMostSignificantBits() & 0xfff);
    return new UUID(high, random.getLeastSignificantBits()).toString();
  }

  /** When an id of {@link #next} was made, on the clock of whoever made it. */
  public static Optional<Instant> time(String id) {
    return Optional.of(id)
        .filter(text -> text.matches("\\p{XDigit}{8}-\\p{XDigit}{4}-7.*"))
        .map(
            text ->
                Instant.ofEpochMilli(
                    Long.parseLong(text.substring(0, 8) + text.substring(9, 13), 16)));
  }

  /** SHA-256, in hexadecimal. */
  public static String digest(String text) {
    return HexFormat.of().formatHex(sha256().digest(text.getBytes(UTF_8)));
  }

  public static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }
}
