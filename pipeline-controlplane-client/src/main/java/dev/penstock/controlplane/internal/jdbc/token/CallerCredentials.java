package dev.penstock.controlplane.internal.jdbc.token;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.runtime.internal.protocol.AccessToken;
import java.time.Duration;
import java.util.Optional;

/** Lets a server look up its callers' tokens and sessions, by the digests of their secrets. */
public record CallerCredentials(StoreDatabase database) {
  /** The actor of what a server does by itself. */
  public static final String SERVER = "server";

  /** The actor of a request that had no token which the store knows. */
  public static final String ANONYMOUS = "anonymous";

  /** How long a browser stays signed in. */
  public static final Duration SESSION = Duration.ofHours(12);

  /** Finds a token, even one that was revoked. */
  public Optional<AccessToken> token(String digest) {
    return database.read(tx -> TokenRepository.find(tx, digest));
  }

  /** Finds the token that a browser signed in with, unless the session has expired. */
  public Optional<AccessToken> session(String digest) {
    return database.read(tx -> TokenRepository.ofSession(tx, digest));
  }

  public void signIn(String tokenDigest, String sessionDigest) {
    database.update(
        tx -> {
          TokenRepository.insertSession(tx, sessionDigest, tokenDigest, SESSION);
          AuditTrail.change(tx, "console.signed_in", "store", "");
        });
  }

  public void signOut(String sessionDigest) {
    database.update(
        tx -> {
          if (TokenRepository.deleteSession(tx, sessionDigest)) {
            AuditTrail.change(tx, "console.signed_out", "store", "");
          }
        });
  }

  /** Audits a request that the server did not pass on, as {@code refused.KIND}. */
  public void refused(String kind, String subject, String why) {
    database.write(tx -> AuditTrail.refusal(tx, kind, subject, why));
  }
}
