package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.PipelineException;
import java.util.List;

/** The tokens that a server accepts. One name may have several, so that they can be rotated. */
public interface TokenStore {
  /**
   * Records a token.
   *
   * @param digest the SHA-256 of a secret that the caller made, and keeps to itself
   */
  AccessToken create(String name, AccessToken.Role role, TokenScope scope, String digest);

  /** All tokens, including revoked ones, oldest first. */
  List<AccessToken> list();

  /**
   * Revokes the token with that id, or else all of that name, and returns them.
   *
   * @throws PipelineException if there is none
   */
  List<AccessToken> revoke(String nameOrId, String reason);
}
