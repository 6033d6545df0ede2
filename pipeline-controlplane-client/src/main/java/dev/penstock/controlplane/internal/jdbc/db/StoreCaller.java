package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.TokenScope;
import dev.penstock.runtime.internal.text.NameRules;

/**
 * The person or program that a transaction is made for.
 *
 * @param verified whether a server has checked the name against a token
 * @param scope the pipelines that lists and queues show
 * @param mayDeploy whether the caller may decide which programs other machines run
 */
public record StoreCaller(String actor, boolean verified, TokenScope scope, boolean mayDeploy) {
  public StoreCaller {
    NameRules.requireText("actor", actor);
  }

  /** Someone who can write to the database, and so can do anything under any name. */
  public static StoreCaller direct(String actor) {
    return new StoreCaller(actor, false, TokenScope.STORE, true);
  }

  public static StoreCaller of(AccessToken token) {
    return new StoreCaller(
        token.name(), true, token.scope(), token.role() == AccessToken.Role.ADMIN);
  }
}
