/**
 * The rules of a contract, apart from how they were written and from what evaluates them. Start
 * with {@code ContractTable} and {@code RuleCondition}.
 */
@NullMarked
package dev.penstock.quality.internal.model;

import org.jspecify.annotations.NullMarked;
