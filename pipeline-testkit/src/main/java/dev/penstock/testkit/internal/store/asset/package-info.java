@NullMarked
package dev.penstock.testkit.internal.store.asset;

import org.jspecify.annotations.NullMarked;
