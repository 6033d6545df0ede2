/**
 * Evaluates contracts; nothing in or below this package is API. Start with {@code
 * ContractEvaluator}, which has an engine measure the data and then judges it.
 */
@NullMarked
package dev.penstock.quality.internal;

import org.jspecify.annotations.NullMarked;
