@NullMarked
package dev.penstock.cli.internal.quality;

import org.jspecify.annotations.NullMarked;
