@NullMarked
package dev.penstock.cli.internal.run;

import org.jspecify.annotations.NullMarked;
