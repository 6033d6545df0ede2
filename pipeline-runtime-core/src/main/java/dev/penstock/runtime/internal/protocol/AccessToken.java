package dev.penstock.runtime.internal.protocol;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What the store knows of a token, which is never its secret.
 *
 * @param name the actor of whatever is done with it
 */
public record AccessToken(
    String id,
    String name,
    Role role,
    TokenScope scope,
    String createdBy,
    Instant createdAt,
    Optional<Instant> revokedAt) {
  private static final String PREFIX = "pst_";
  private static final Pattern FORM = Pattern.compile(PREFIX + "[\\w-]{43}");

  /** What a token's holder is there to do. */
  public enum Role {
    READER,
    WORKER,
    APPROVER,
    ADMIN;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Makes a secret of 256 random bits, which is too many to need a slow hash. */
  public static String newSecret() {
    byte[] bytes = new byte[32];
    new SecureRandom().nextBytes(bytes);
    return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  /** A token's id is the start of its secret's digest. */
  public static String idOf(String digest) {
    return digest.substring(0, 12);
  }

  public static boolean isSecret(String text) {
    return FORM.matcher(text).matches();
  }
}
