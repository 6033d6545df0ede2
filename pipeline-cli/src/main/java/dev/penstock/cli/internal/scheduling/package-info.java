@NullMarked
package dev.penstock.cli.internal.scheduling;

import org.jspecify.annotations.NullMarked;
