/**
 * Parses the ECMA-262 patterns of contracts ({@code PatternParser}), and translates them for Java
 * ({@code JavaRegex}) and for databases ({@code SqlRegex}).
 */
@NullMarked
package dev.penstock.quality.internal.pattern;

import org.jspecify.annotations.NullMarked;
