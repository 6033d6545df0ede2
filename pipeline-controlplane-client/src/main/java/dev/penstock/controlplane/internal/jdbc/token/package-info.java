/**
 * Access tokens and browser sessions, which are stored only as digests. {@code JdbcTokens} manages
 * tokens, and a server looks them up through {@code CallerCredentials}.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.token;

import org.jspecify.annotations.NullMarked;
