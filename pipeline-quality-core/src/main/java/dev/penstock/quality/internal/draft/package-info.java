/**
 * Drafts a contract from data ({@code ContractInference}), and compares two contracts ({@code
 * ContractDiff}).
 */
@NullMarked
package dev.penstock.quality.internal.draft;

import org.jspecify.annotations.NullMarked;
