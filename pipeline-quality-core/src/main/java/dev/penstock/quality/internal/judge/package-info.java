/**
 * Turns measured values into results. Every engine shares it, so all of them round, word and
 * withhold alike. Start with {@code RuleJudge}.
 */
@NullMarked
package dev.penstock.quality.internal.judge;

import org.jspecify.annotations.NullMarked;
