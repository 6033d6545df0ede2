@NullMarked
package dev.penstock.cli.internal.launch;

import org.jspecify.annotations.NullMarked;
