package dev.penstock.boundary;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.runtime.PipelineException;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Replaces the values of fields that must not be stored as they are. A plain hash of a phone number
 * or an address is undone by trying them all; a keyed one is not. Immutable and thread-safe.
 */
public final class Pseudonyms {
  private static final String ALGORITHM = "HmacSHA256";
  private static final int MIN_KEY_BYTES = 16;

  // A Mac is not thread-safe, and making one costs more than hashing a value.
  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<Mac> mac;

  private Pseudonyms(SecretKeySpec key) {
    mac = ThreadLocal.withInitial(() -> newMac(key));
  }

  /**
   * Values can be joined only if they were hashed with the same key.
   *
   * @throws PipelineException if the key has fewer than 16 bytes
   */
  public static Pseudonyms withKey(byte[] key) {
    if (key.length < MIN_KEY_BYTES) {
      throw PipelineException.invalid(
          "Cannot use that key for pseudonyms: it is short enough to guess. Give at least 16 random bytes.");
    }
    return new Pseudonyms(new SecretKeySpec(key, ALGORITHM));
  }

  /** The HMAC-SHA256 of the value's UTF-8 bytes, as 64 hexadecimal digits in lower case. */
  public String hash(String value) {
    return HexFormat.of().formatHex(mac.get().doFinal(value.getBytes(UTF_8)));
  }

  /**
   * Four stars, whatever the length, and then the value's last characters: {@code ****1234}. None
   * are shown where they would be more than half of the value.
   *
   * @throws PipelineException if {@code keepLast} is negative
   */
  public static String mask(String value, int keepLast) {
    if (keepLast < 0) {
      throw PipelineException.invalid(
          "Cannot keep the last " + keepLast + " characters of a value: give 0 or more.");
    }
    int kept = keepLast > value.codePointCount(0, value.length()) / 2 ? 0 : keepLast;
    return "****" + value.substring(value.offsetByCodePoints(value.length(), -kept));
  }

  private static Mac newMac(SecretKeySpec key) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(key);
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Cannot hash values: this JVM refuses " + ALGORITHM + ".", e);
    }
  }
}
