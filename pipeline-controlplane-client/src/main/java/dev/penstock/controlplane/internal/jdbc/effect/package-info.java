/**
 * The ledger of effects, which are actions outside the store that must not be repeated. Start with
 * {@code JdbcEffectLedger}; {@code EffectRules} decides.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.effect;

import org.jspecify.annotations.NullMarked;
