/**
 * What the cases of the contract suites share: a new store for each test, paused launches and a
 * faulty network. Start at StoreTestBase.
 */
@NullMarked
package dev.penstock.testkit.internal.harness;

import org.jspecify.annotations.NullMarked;
