@NullMarked
package dev.penstock.testkit.internal.harness;

import org.jspecify.annotations.NullMarked;
