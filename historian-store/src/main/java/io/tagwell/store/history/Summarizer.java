package io.tagwell.store.history;

import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import java.math.BigDecimal;
import java.util.OptionalLong;

/** Builds a {@link Summary} from samples and from other summarizers, which must come in time order. */
public final class Summarizer {
    /** Sums are kept times this power of two, which changes no digit, so that the largest doubles cannot overflow them. */
    static final double SCALE = 0x1p-64;

    private static final double EXACT_INTEGERS = 0x1p53;
    private static final long NO_GAP = Long.MAX_VALUE;
    private static final int HAS_GAP = 1;
    private static final int ONE_SAMPLE = 2;

    private boolean empty = true;
    private long start;
    private long end;
    private long gap = NO_GAP;
    private long count;
    private long firstTime;
    private long minTime;
    private long maxTime;
    private long lastTime;
    private long firstBits;
    private long minBits;
    private long maxBits;
    private long lastBits;
    private ValueType firstType = ValueType.DOUBLE;
    private ValueType minType = ValueType.DOUBLE;
    private ValueType maxType = ValueType.DOUBLE;
    private ValueType lastType = ValueType.DOUBLE;
    private double sum;
    private double sumError;
    private double area;
    private long held;

    public long startMicros() {
        return start;
    }

    public long endMicros() {
        return end;
    }

    public void add(long time, Value value, int quality) {
        add(time, value.type(), value.isNumber() ? bitsOf(value) : 0, quality);
    }

    /** Takes a number as its 64 bits. Those of other types are ignored. */
    public void add(long time, ValueType type, long bits, int quality) {
        reach(time);
        double number = toDouble(type, bits);
        if (quality < Quality.UNCERTAIN || quality == Quality.STALE || !Double.isFinite(number)) {
            gap = Math.min(gap, time);
            return;
        }
        if (count == 0) {
            setFirst(time, type, bits);
        }
        offerMin(time, type, bits);
        offerMax(time, type, bits);
        setLast(time, type, bits);
        addToSum(number * SCALE);
        count++;
    }

    public void add(Summarizer later) {
        reach(later.start);
        end = later.end;
        gap = Math.min(gap, later.gap);
        if (later.count > 0) {
            if (count == 0) {
                setFirst(later.firstTime, later.firstType, later.firstBits);
            }
            offerMin(later.minTime, later.minType, later.minBits);
            offerMax(later.maxTime, later.maxType, later.maxBits);
            setLast(later.lastTime, later.lastType, later.lastBits);
            addToSum(later.sum);
            sumError += later.sumError;
            area += later.area;
            held += later.held;
            count += later.count;
        }
    }

    private void reach(long time) {
        if (empty) {
            empty = false;
            start = time;
        } else if (count > 0 && lastTime == end) {
            area += toDouble(lastType, lastBits) * SCALE * (double) (time - end);
            held += time - end;
        }
        end = time;
    }

    private void setFirst(long time, ValueType type, long bits) {
        firstTime = time;
        firstType = type;
        firstBits = bits;
    }

    private void setLast(long time, ValueType type, long bits) {
        lastTime = time;
        lastType = type;
        lastBits = bits;
    }

    private void offerMin(long time, ValueType type, long bits) {
        if (count == 0 || isLess(type, bits, minType, minBits)) {
            minTime = time;
            minType = type;
            minBits = bits;
        }
    }

    private void offerMax(long time, ValueType type, long bits) {
        if (count == 0 || isLess(maxType, maxBits, type, bits)) {
            maxTime = time;
            maxType = type;
            maxBits = bits;
        }
    }

    /** Keeps what rounding drops, so that the order of adding does not show in a mean. */
    private void addToSum(double term) {
        double total = sum + term;
        double taken = total - sum;
        sumError += (sum - (total - taken)) + (term - taken);
        sum = total;
    }

    private static boolean isLess(ValueType type, long bits, ValueType otherType, long otherBits) {
        double number = toDouble(type, bits);
        double other = toDouble(otherType, otherBits);
        if (number != other || Math.abs(number) < EXACT_INTEGERS || (bits == otherBits && type == otherType)) {
            return number < other;
        }
        return exact(type, bits).compareTo(exact(otherType, otherBits)) < 0;
    }

    private static BigDecimal exact(ValueType type, long bits) {
        return switch (type) {
            case LONG -> BigDecimal.valueOf(bits);
            case UNSIGNED_LONG -> new BigDecimal(Long.toUnsignedString(bits));
            default -> new BigDecimal(Double.longBitsToDouble(bits));
        };
    }

    private static double toDouble(ValueType type, long bits) {
        if (type == ValueType.DOUBLE) {
            return Double.longBitsToDouble(bits);
        }
        if (type == ValueType.LONG) {
            return (double) bits;
        }
        return type == ValueType.UNSIGNED_LONG ? Value.ofUnsigned(bits).asDouble() : Double.NaN;
    }

    private static long bitsOf(Value number) {
        return number.type() == ValueType.DOUBLE ? Double.doubleToRawLongBits(number.asDouble()) : number.asLong();
    }

    private static Value toValue(ValueType type, long bits) {
        return switch (type) {
            case LONG -> Value.of(bits);
            case UNSIGNED_LONG -> Value.ofUnsigned(bits);
            default -> Value.of(Double.longBitsToDouble(bits));
        };
    }

    /** Rounding must not put a mean outside its values: that of three times 0.1 is 0.1. */
    static double mean(double scaledSum, double weight, double min, double max) {
        return Math.max(min, Math.min(max, scaledSum / weight / SCALE));
    }

    /** Something must have been added. */
    public Summary toSummary() {
        OptionalLong gapMicros = gap == NO_GAP ? OptionalLong.empty() : OptionalLong.of(gap);
        if (count == 0) {
            return new Summary(start, end, gapMicros, null);
        }
        double min = toDouble(minType, minBits);
        double max = toDouble(maxType, maxBits);
        return new Summary(
                start,
                end,
                gapMicros,
                new Summary.Numbers(
                        count,
                        new Point(firstTime, toValue(firstType, firstBits)),
                        new Point(minTime, toValue(minType, minBits)),
                        new Point(maxTime, toValue(maxType, maxBits)),
                        new Point(lastTime, toValue(lastType, lastBits)),
                        mean(sum + sumError, (double) count, min, max),
                        held,
                        held == 0 ? 0 : mean(area, (double) held, min, max)));
    }

    /** Writes its state, with times counted from a base that the reader will know. See docs/formats/history.md. */
    public void writeTo(BinaryWriter out, long baseMicros) {
        boolean oneSample = count == 1 && gap == NO_GAP;
        out.u8((gap == NO_GAP ? 0 : HAS_GAP) | (oneSample ? ONE_SAMPLE : 0)).signedVarint(start - baseMicros);
        if (oneSample) {
            out.value(toValue(firstType, firstBits));
            return;
        }
        out.signedVarint(end - start).varint(count);
        if (gap != NO_GAP) {
            out.signedVarint(gap - start);
        }
        if (count > 0) {
            out.signedVarint(firstTime - start).value(toValue(firstType, firstBits));
            out.signedVarint(minTime - start).value(toValue(minType, minBits));
            out.signedVarint(maxTime - start).value(toValue(maxType, maxBits));
            out.signedVarint(end - lastTime).value(toValue(lastType, lastBits));
            out.int64(Double.doubleToRawLongBits(sum + sumError)).int64(Double.doubleToRawLongBits(area));
            out.signedVarint(end - start - held);
        }
    }

    public static Summarizer readFrom(BinaryReader in, long baseMicros) {
        Summarizer read = new Summarizer();
        int flags = in.u8();
        long start = baseMicros + in.signedVarint();
        if ((flags & ONE_SAMPLE) != 0) {
            read.add(start, in.value(), Quality.GOOD);
            return read;
        }
        read.reach(start);
        read.end = start + in.signedVarint();
        long count = in.varint();
        if ((flags & HAS_GAP) != 0) {
            read.gap = start + in.signedVarint();
        }
        if (count > 0) {
            readPoint(start + in.signedVarint(), in.value(), read::setFirst);
            readPoint(start + in.signedVarint(), in.value(), read::offerMin);
            readPoint(start + in.signedVarint(), in.value(), read::offerMax);
            readPoint(read.end - in.signedVarint(), in.value(), read::setLast);
            read.sum = Double.longBitsToDouble(in.int64());
            read.area = Double.longBitsToDouble(in.int64());
            read.held = read.end - start - in.signedVarint();
            read.count = count;
        }
        return read;
    }

    private interface PointSetter {
        void set(long time, ValueType type, long bits);
    }

    private static void readPoint(long time, Value value, PointSetter setter) {
        setter.set(time, value.type(), bitsOf(value));
    }
}
