package dev.penstock.controlplane.internal.jdbc.token;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.TokenScope;
import dev.penstock.runtime.internal.protocol.TokenStore;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Creates, lists and revokes access tokens. */
public record JdbcTokens(StoreDatabase database) implements TokenStore {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}_.@+-]{0,199}");

  @Override
  public AccessToken create(String name, AccessToken.Role role, TokenScope scope, String digest) {
    if (!NAME.matcher(name).matches() || SecretRedactor.holdsCredential(name)) {
      throw PipelineException.invalid(
          "Cannot name a token %s: use 1 to 200 letters, digits or signs of _.@+-, such as a user name or an address."
              .formatted(SafeText.quote(name)));
    }
    if (Stream.of(CallerCredentials.SERVER, CallerCredentials.ANONYMOUS)
        .anyMatch(name::equalsIgnoreCase)) {
      throw PipelineException.invalid(
          "Cannot name a token '%s': the audit log has a use for that name. Choose another."
              .formatted(name));
    }
    if (!digest.matches("[0-9a-f]{64}")) {
      throw PipelineException.invalid(
          "Cannot create a token: its digest must be a SHA-256, in lower-case hexadecimal.");
    }
    return database.change(
        "token",
        "store",
        tx -> {
          boolean added = TokenRepository.insert(tx, digest, name, role, scope);
          AccessToken token = TokenRepository.find(tx, digest).orElseThrow();
          if (added) {
            AuditTrail.change(tx, "token.created", "store", describe(token));
          } else if (!token.name().equals(name)
              || token.role() != role
              || !token.scope().equals(scope)) {
            throw PipelineException.invalid(
                "Cannot create a token: another has the same secret. Make a new secret.");
          }
          return token;
        });
  }

  @Override
  public List<AccessToken> list() {
    return database.read(TokenRepository::all);
  }

  @Override
  public List<AccessToken> revoke(String nameOrId, String reason) {
    NameRules.requireText("reason", reason);
    return database.change(
        "revoke",
        "store",
        tx -> {
          for (AccessToken token : named(tx, nameOrId)) {
            if (TokenRepository.revoke(tx, token.id())) {
              AuditTrail.change(tx, "token.revoked", "store", describe(token) + ": " + reason);
            }
          }
          return named(tx, nameOrId);
        });
  }

  /** Returns the token with that id, or else all with that name. */
  private static List<AccessToken> named(StoreTx tx, String nameOrId) {
    List<AccessToken> all = TokenRepository.all(tx);
    List<AccessToken> found = all.stream().filter(token -> token.id().equals(nameOrId)).toList();
    if (found.isEmpty()) {
      found = all.stream().filter(token -> token.name().equals(nameOrId)).toList();
    }
    if (found.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot revoke %s: no token has that name or id. 'pipeline tokens list' shows them."
              .formatted(SafeText.quote(nameOrId)));
    }
    return found;
  }

  private static String describe(AccessToken token) {
    return "%s (%s), %s of %s pipelines"
        .formatted(token.name(), token.id(), token.role().word(), token.scope());
  }
}
