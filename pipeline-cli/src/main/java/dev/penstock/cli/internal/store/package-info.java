@NullMarked
package dev.penstock.cli.internal.store;

import org.jspecify.annotations.NullMarked;
