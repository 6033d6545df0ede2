package dev.penstock.controlplane.internal.jdbc.token;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.TokenScope;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.statement.StatementContext;

/** Reads and writes access tokens and browser sessions. */
final class TokenRepository {
  private TokenRepository() {}

  static Optional<AccessToken> find(StoreTx tx, String digest) {
    return tx.query("SELECT * FROM pipeline_token WHERE digest = :digest")
        .bind("digest", digest)
        .map(TokenRepository::read)
        .findOne();
  }

  static List<AccessToken> all(StoreTx tx) {
    return tx.query("SELECT * FROM pipeline_token ORDER BY created_at, digest")
        .map(TokenRepository::read)
        .list();
  }

  /** Returns false if a token already has that digest. */
  static boolean insert(
      StoreTx tx, String digest, String name, AccessToken.Role role, TokenScope scope) {
    return tx.update(
                """
                INSERT INTO pipeline_token (digest, name, role, pipelines, created_by, created_at)
                VALUES (:digest, :name, :role, :pipelines, :actor, :now) ON CONFLICT DO NOTHING
                """)
            .bind("digest", digest)
            .bind("name", name)
            .bind("role", role)
            .bind("pipelines", JsonCodec.write(scope.pipelines()))
            .bind("actor", tx.actor())
            .bind("now", tx.now())
            .execute()
        == 1;
  }

  /** Returns false if the token was revoked already. */
  static boolean revoke(StoreTx tx, String id) {
    String sql =
        "UPDATE pipeline_token SET revoked_at = :now WHERE substr(digest, 1, 12) = :id AND revoked_at IS NULL";
    return tx.update(sql).bind("now", tx.now()).bind("id", id).execute() > 0;
  }

  static Optional<AccessToken> ofSession(StoreTx tx, String digest) {
    return tx.query(
            """
            SELECT t.* FROM pipeline_session s JOIN pipeline_token t ON t.digest = s.token_digest
            WHERE s.digest = :digest AND s.expires_at > :now
            """)
        .bind("digest", digest)
        .bind("now", tx.now())
        .map(TokenRepository::read)
        .findOne();
  }

  /** Also deletes the sessions that have expired, since nothing else does. */
  static void insertSession(StoreTx tx, String digest, String tokenDigest, Duration lifetime) {
    tx.update("DELETE FROM pipeline_session WHERE expires_at <= :now")
        .bind("now", tx.now())
        .execute();
    tx.update(
            "INSERT INTO pipeline_session (digest, token_digest, expires_at) VALUES (:digest, :token, :until)")
        .bind("digest", digest)
        .bind("token", tokenDigest)
        .bind("until", tx.now() + EpochMicros.of(lifetime))
        .execute();
  }

  static boolean deleteSession(StoreTx tx, String digest) {
    String sql = "DELETE FROM pipeline_session WHERE digest = :digest";
    return tx.update(sql).bind("digest", digest).execute() == 1;
  }

  private static AccessToken read(ResultSet row, StatementContext context) throws SQLException {
    return new AccessToken(
        AccessToken.idOf(row.getString("digest")),
        row.getString("name"),
        ResultColumns.constant(row, "role", AccessToken.Role.class),
        new TokenScope(JsonCodec.readList(row.getString("pipelines"), String.class)),
        row.getString("created_by"),
        EpochMicros.toInstant(row.getLong("created_at")),
        ResultColumns.time(row, "revoked_at"));
  }
}
