/**
 * Turns measurements into results. Every engine shares it, so all of them round, word and withhold
 * alike.
 */
@NullMarked
package dev.penstock.quality.internal.judge;

import org.jspecify.annotations.NullMarked;
