@NullMarked
package dev.penstock.testkit.internal.sandbox;

import org.jspecify.annotations.NullMarked;
