/** Drafting a contract from data, and comparing two contracts. */
@NullMarked
package dev.penstock.quality.internal.draft;

import org.jspecify.annotations.NullMarked;
