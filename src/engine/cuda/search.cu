// The lane search with one puzzle a thread. The files in ../lanes explain the board and each step;
// here a "vector" is one word, and the board's 27 words live in registers. So no array is indexed
// by a value known only at run time, which would move it to memory.
//
// This is also plain C++, given the few names that tests/cuda/driver.cpp defines, and is tested so.
// After any change, run scripts/build-ptx.

typedef unsigned u32;
typedef unsigned char u8;

#define INLINE __device__ __forceinline__
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < count; i++)

constexpr u32 ANY_DIGIT = 0x1ff, ONES = 1 | 1 << 10 | 1 << 20, GUARDS = ONES << 9, DIGITS = ONES * ANY_DIGIT;
constexpr u32 CELLS = 81, WORDS = 27, BLOCK = 128;

// A puzzle that needs a deeper stack or more guesses goes back to the CPU, so no launch runs long.
constexpr u32 DEPTH = 32, GUESS_BUDGET = 512, UNFINISHED = ~0u;

// A guess is a cell and a side: the cell's lowest candidate, or its others.
constexpr u32 CELL = 0x7f, LOWEST = 0x80, OTHERS = 0x100;

// It moves as seven 16-byte accesses.
struct alignas(16) Board {
    u32 words[WORDS];
    // Still to be made, if not 0. A warp then makes both sides of its guesses in the same instructions.
    u32 guess;
};

INLINE u32 occupied(u32 word) { return (word + DIGITS) & GUARDS; }
INLINE u32 without_lowest(u32 word) { return word & (word + DIGITS); }
// One multiplication for `guards - (guards >> 9)`.
INLINE u32 spread(u32 guards) { return __umulhi(guards, ANY_DIGIT << 23); }
INLINE u32 rotate_bands(u32 word, int bands) { return __funnelshift_r(word << 2, word, 2 + 10 * bands); }
INLINE u32 twice(const u32* three) { return (three[0] & three[1]) | ((three[0] | three[1]) & three[2]); }
INLINE u32 count_digits(const u32* three) { return __popc(three[0] ^ three[1] ^ three[2]) + 2 * __popc(twice(three)); }
INLINE u32 larger(u32 a, u32 b) { return a > b ? a : b; }
INLINE u32 only_if(bool is_kept, u32 bits) { return is_kept ? bits : 0; }

// How many cells were in a sum of spread words. Each is a multiple of 511, so the inverse divides exactly.
INLINE u32 count_spread(u32 sum) {
    constexpr u32 INVERSE = 0xf7fbfdff;
    static_assert(ANY_DIGIT * INVERSE == 1, "it is the inverse of 511");
    u32 by_band = sum * INVERSE;
    return (by_band + (by_band >> 10) + (by_band >> 20)) & ANY_DIGIT;
}

INLINE u32 row_triad(const u32* words, int stack, int row) {
    const u32* triad = words + 9 * (row % 3) + 3 * (stack % 3);
    return triad[0] | triad[1] | triad[2];
}

INLINE u32 in_row(const u32* words, int row) {
    return row_triad(words, 0, row) | row_triad(words, 1, row) | row_triad(words, 2, row);
}

INLINE u32 in_box(const u32* words, int stack) {
    return row_triad(words, stack, 0) | row_triad(words, stack, 1) | row_triad(words, stack, 2);
}

INLINE u32 in_column(const u32* words, int column) {
    u32 triad = words[column] | words[column + 9] | words[column + 18];
    return triad | rotate_bands(triad, 1) | rotate_bands(triad, 2);
}

// The digits that the other two boxes of its band leave to a row triad.
INLINE u32 allowed_in_row(const u32* words, int stack, int row) {
    return (row_triad(words, stack + 1, row + 1) & row_triad(words, stack + 2, row + 2)) |
           (row_triad(words, stack + 1, row + 2) & row_triad(words, stack + 2, row + 1));
}

INLINE u32 locked_out(const u32* words) {
    u32 digits = 0;
    EACH(i, 6) digits |= row_triad(words, i / 3, i) & ~allowed_in_row(words, i / 3, i);
    return digits;
}

struct Swept {
    u32 open;
    bool broken;
};

// The compiler drops the work for `broken` where that is not read.
INLINE Swept sweep(u32* words) {
    u32 naked[3] = {}, shared[3], unplaced[3], counted = WORDS * DIGITS;
    EACH(stack, 3) {
        u32 cells[9], rows[3], columns[3] = {}, by_row[3], by_column[3], undecided[9];
        EACH(row, 3) by_row[row] = allowed_in_row(words, stack, row);
        EACH(i, 9) cells[i] = words[9 * (i / 3) + 3 * stack + i % 3];
        EACH(i, 9) columns[i % 3] |= cells[i] & by_row[i / 3];
        EACH(column, 3) {
            u32 one = columns[(column + 1) % 3], other = columns[(column + 2) % 3];
            by_column[column] = (rotate_bands(one, 1) & rotate_bands(other, 2)) |
                                (rotate_bands(other, 1) & rotate_bands(one, 2));
        }
        EACH(i, 9) cells[i] &= by_row[i / 3] & by_column[i % 3];

        EACH(column, 3) columns[column] &= by_column[column];
        EACH(row, 3) rows[row] = cells[3 * row] | cells[3 * row + 1] | cells[3 * row + 2];
        shared[stack] = twice(rows) | twice(columns);
        EACH(i, 9) {
            undecided[i] = spread(occupied(without_lowest(cells[i])));
            counted += undecided[i];
            naked[stack] |= cells[i] & ~undecided[i];
        }
        EACH(i, 9) {
            u32 unhidden = spread((GUARDS - (cells[i] & ~shared[stack])) & GUARDS);
            counted -= unhidden;
            u32 left = cells[i] & ~(undecided[i] & naked[stack]);
            words[9 * (i / 3) + 3 * stack + i % 3] = left & (unhidden | ~shared[stack]);
        }
        unplaced[stack] = shared[stack] & ~naked[stack];
    }
    return {count_digits(unplaced), count_spread(counted) + count_digits(naked) + count_digits(shared) != 2 * CELLS};
}

INLINE bool lines_complete(const u32* words) {
    u32 covered = DIGITS;
    EACH(row, 3) covered &= in_row(words, row);
    EACH(column, 9) covered &= in_column(words, column);
    return covered == DIGITS;
}

// The cell to guess at, numbered in reading order.
INLINE u32 choose(const u32* words) {
    u32 triads[9] = {}, columns[9] = {}, ranks[WORDS], rows[3] = {}, boxes[3] = {};
    EACH(i, 27) {
        u32 second = without_lowest(words[i]), third = without_lowest(second);
        u32 weight = 2 * occupied(second) - occupied(third);
        ranks[i] = weight + occupied(second) - occupied(without_lowest(third));
        triads[i / 3] += weight;
        columns[i % 9] += weight;
    }
    EACH(i, 9) {
        triads[i] >>= 9;
        rows[i / 3] += triads[i];
        boxes[i % 3] += triads[i];
        columns[i] = rotate_bands(columns[i] >> 9, 1) + rotate_bands(columns[i] >> 9, 2);
    }
    // Each band's best stays where it is cheapest to get at, with the number of its word below it.
    u32 top = 0, middle = 0, bottom = 0;
    EACH(i, 27) {
        u32 scores = (ranks[i] >> 3) + (rows[i / 9] + boxes[i / 3 % 3] - triads[i / 3]) + columns[i % 9];
        top = larger(top, (scores << 24) + i);
        middle = larger(middle, (scores & 0xff << 10) | i);
        bottom = larger(bottom, (scores & 0xff << 20) | i);
    }
    middle = (middle >> 10 << 24) + (middle & 31) + WORDS;
    bottom = (bottom >> 20 << 24) + (bottom & 31) + 2 * WORDS;
    return larger(top, larger(middle, bottom)) & CELL;
}

// Makes a guess. If that leaves its cell one digit, the digit leaves the cell's peers.
INLINE void narrow(u32* words, u32 guess) {
    u32 cell = guess & CELL, shift = cell / WORDS * 10, own_row = cell % WORDS / 9, own_column = cell % 9;
    u32 by_row[3], by_column[9], candidates = 0;
    EACH(row, 3) by_row[row] = only_if(u32(row) == own_row, ANY_DIGIT << shift);
    EACH(column, 9) by_column[column] = only_if(u32(column) == own_column, DIGITS);
    EACH(row, 3) {
        u32 word = 0;
        EACH(column, 9) word |= words[9 * row + column] & by_column[column];
        candidates |= word & by_row[row];
    }
    u32 others = candidates & (candidates - 1), kept = guess & OTHERS ? others : candidates ^ others;
    u32 digit = only_if((kept & (kept - 1)) == 0, kept), everywhere = (digit >> shift) * ONES;
    // The cell loses `digit` along with its peers, and this then sets it right.
    u32 change = (candidates & ~digit) ^ kept;
    EACH(i, 27) {
        u32 row = i / 9, column = i % 9;
        u32 peers = (by_column[column] & everywhere) | only_if(column / 3 == own_column / 3, digit);
        words[i] = (words[i] & ~((by_row[row] & digit) | peers)) ^ ((by_row[row] & change) & by_column[column]);
    }
}

INLINE u32 thread_number() { return blockIdx.x * BLOCK + threadIdx.x; }

// One thread a puzzle: from its 81 digits to a board on which the givens have left their peers.
extern "C" __global__ void unpack(const u8* grids, Board* boards, u32 count) {
    u32 puzzle = thread_number();
    if (puzzle >= count) return;
    Board givens = {}, board = {};
    EACH(cell, 81) givens.words[cell % WORDS] |= (1u << grids[puzzle * CELLS + cell] >> 1) << cell / WORDS * 10;
    EACH(i, 27) {
        u32 taken = in_row(givens.words, i / 9) | in_box(givens.words, i / 3) | in_column(givens.words, i % 9);
        board.words[i] = givens.words[i] | (spread(occupied(givens.words[i]) ^ GUARDS) & ~taken);
    }
    boards[puzzle] = board;
}

// One thread a cell: from a solved board back to digits.
extern "C" __global__ void pack(const Board* boards, u8* grids, u32 count) {
    u32 puzzle = thread_number() / CELLS, cell = thread_number() % CELLS;
    if (puzzle >= count) return;
    grids[thread_number()] = u8(__ffs(boards[puzzle].words[cell % WORDS] >> cell / WORDS * 10 & ANY_DIGIT));
}

// Each thread takes the next puzzle as it ends one, and leaves the first solution in its place.
// There is one flat loop, so that a warp's threads meet again for every round of sweeps.
extern "C" __global__ __launch_bounds__(BLOCK) void search(Board* boards, u32* results, u32 count, u32 limit,
                                                           u32* next_puzzle, Board* stacks) {
    Board* stack = stacks + thread_number() * DEPTH;
    Board board = {};
    u32 puzzle = atomicAdd(next_puzzle, 1), solutions = 0, guesses = 0, depth = 0;
    const Board* source = boards + (puzzle < count ? puzzle : 0);
    while (puzzle < count) {
        if (source) board = *source;
        source = nullptr;
        if (board.guess) narrow(board.words, board.guess);
        board.guess = 0;
        Swept first = sweep(board.words), last = sweep(board.words);

        bool over_budget = false;
        if (!last.broken && last.open != 0) {
            if (first.open - last.open > 1) continue;
            if (guesses == 0 && (first.open != last.open || locked_out(board.words))) continue;
            over_budget = depth == DEPTH || guesses == GUESS_BUDGET;
            if (!over_budget) {
                board.guess = choose(board.words) | OTHERS;
                stack[depth++] = board;
                board.guess ^= OTHERS | LOWEST;
                guesses++;
                continue;
            }
        } else if (!last.broken && lines_complete(board.words) && solutions++ == 0) {
            boards[puzzle] = board;
        }

        if (depth > 0 && solutions < limit && !over_budget) {
            source = stack + --depth;
        } else {
            results[puzzle] = over_budget ? UNFINISHED : guesses << 16 | solutions;
            solutions = guesses = depth = 0;
            puzzle = atomicAdd(next_puzzle, 1);
            source = boards + (puzzle < count ? puzzle : 0);
        }
    }
}
