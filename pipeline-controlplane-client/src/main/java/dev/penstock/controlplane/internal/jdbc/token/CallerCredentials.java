package dev.penstock.controlplane.internal.jdbc.token;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.runtime.internal.protocol.AccessToken;
import java.time.Duration;
import java.util.Optional;

/** What a server asks the store about those who call it. Secrets come as their digests. */
public final class CallerCredentials {
  /** The actor of what a server does by itself. */
  public static final String SERVER = "server";

  /** The actor of a request that had no token which the store knows. */
  public static final String ANONYMOUS = "anonymous";

  /** How long a browser stays signed in. */
  public static final Duration SESSION = Duration.ofHours(12);

  private static final String OF_SESSION =
      """
      SELECT t.* FROM pipeline_session s JOIN pipeline_token t ON t.digest = s.token_digest
      WHERE s.digest = :digest AND s.expires_at > :now
      """;
  private static final String SIGN_IN =
      "INSERT INTO pipeline_session (digest, token_digest, expires_at) VALUES (:digest, :token, :until)";

  private final StoreDatabase database;

  public CallerCredentials(JdbcStore store) {
    database = store.database();
  }

  /** A revoked one too. */
  public Optional<AccessToken> token(String digest) {
    return database.read(tx -> JdbcTokens.find(tx, digest));
  }

  /** The token that a browser signed in with, unless that was too long ago. */
  public Optional<AccessToken> session(String digest) {
    return database.read(
        tx ->
            tx.query(OF_SESSION)
                .bind("digest", digest)
                .bind("now", tx.now())
                .map((row, context) -> JdbcTokens.read(row))
                .findOne());
  }

  public void signIn(String tokenDigest, String sessionDigest) {
    database.update(
        tx -> {
          tx.update("DELETE FROM pipeline_session WHERE expires_at <= :now")
              .bind("now", tx.now())
              .execute();
          tx.update(SIGN_IN)
              .bind("digest", sessionDigest)
              .bind("token", tokenDigest)
              .bind("until", tx.now() + EpochMicros.of(SESSION))
              .execute();
          AuditTrail.change(tx, "console.signed_in", "store", "");
        });
  }

  public void signOut(String sessionDigest) {
    database.update(
        tx -> {
          if (tx.update("DELETE FROM pipeline_session WHERE digest = :digest")
                  .bind("digest", sessionDigest)
                  .execute()
              == 1) {
            AuditTrail.change(tx, "console.signed_out", "store", "");
          }
        });
  }

  /** Audits a request that the server did not pass on, as {@code refused.KIND}. */
  public void refused(String kind, String subject, String why) {
    database.write(tx -> AuditTrail.refusal(tx, kind, subject, why));
  }
}
