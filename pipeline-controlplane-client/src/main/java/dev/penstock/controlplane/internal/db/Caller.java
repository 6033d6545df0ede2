package dev.penstock.controlplane.internal.db;

import dev.penstock.runtime.internal.model.Names;
import dev.penstock.runtime.internal.protocol.Scope;
import dev.penstock.runtime.internal.protocol.Token;

/**
 * Who a transaction is for.
 *
 * @param verified whether a server has checked that, against a token
 * @param scope what lists and queues show
 * @param mayDeploy whether it may decide which programs other machines run
 */
public record Caller(String actor, boolean verified, Scope scope, boolean mayDeploy) {
  public Caller {
    Names.requireText("actor", actor);
  }

  /** Someone who can write to the database, and so can do anything under any name. */
  public static Caller direct(String actor) {
    return new Caller(actor, false, Scope.STORE, true);
  }

  public static Caller of(Token token) {
    return new Caller(token.name(), true, token.scope(), token.role() == Token.Role.ADMIN);
  }
}
