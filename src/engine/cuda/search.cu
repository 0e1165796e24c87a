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

// Padded so that it moves as seven 16-byte accesses.
struct alignas(16) Board {
    u32 words[WORDS + 1];
};

INLINE u32 occupied(u32 word) { return (word + DIGITS) & GUARDS; }
INLINE u32 without_lowest(u32 word) { return word & (word + DIGITS); }
INLINE u32 spread(u32 guards) { return guards - (guards >> 9); }
INLINE u32 rotate_bands(u32 word, int bands) { return word >> 10 * bands | word << (30 - 10 * bands); }
INLINE u32 twice(const u32* three) { return (three[0] & three[1]) | ((three[0] | three[1]) & three[2]); }
INLINE u32 larger(u32 a, u32 b) { return a > b ? a : b; }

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
    u32 open = 0, repeated = 0, filled = GUARDS, covered = DIGITS;
    EACH(stack, 3) {
        u32 cells[9], rows[3], columns[3], keep[3], undecided[9], placed = 0, sum = 0;
        EACH(row, 3) keep[row] = allowed_in_row(words, stack, row);
        EACH(i, 9) cells[i] = words[9 * (i / 3) + 3 * stack + i % 3] & keep[i / 3];
        EACH(column, 3) columns[column] = cells[column] | cells[column + 3] | cells[column + 6];
        EACH(column, 3) {
            u32 one = columns[(column + 1) % 3], other = columns[(column + 2) % 3];
            keep[column] = (rotate_bands(one, 1) & rotate_bands(other, 2)) |
                           (rotate_bands(other, 1) & rotate_bands(one, 2));
        }
        EACH(i, 9) cells[i] &= keep[i % 3];

        EACH(column, 3) columns[column] &= keep[column];
        EACH(row, 3) rows[row] = cells[3 * row] | cells[3 * row + 1] | cells[3 * row + 2];
        u32 lone = ~(twice(rows) | twice(columns));
        EACH(i, 9) {
            cells[i] &= lone | spread((GUARDS - (cells[i] & lone)) & GUARDS);
            u32 several = occupied(without_lowest(cells[i]));
            undecided[i] = spread(several);
            open += several >> 9;
            placed |= cells[i] & ~undecided[i];
            sum += cells[i] & ~undecided[i];
            filled &= cells[i] + DIGITS;
        }
        EACH(i, 9) words[9 * (i / 3) + 3 * stack + i % 3] = cells[i] & ~(undecided[i] & placed);
        repeated |= sum ^ placed;
        covered &= placed | ~lone;
    }
    return {(open + (open >> 10) + (open >> 20)) & ANY_DIGIT,
            repeated != 0 || (filled | covered) != (GUARDS | DIGITS)};
}

INLINE bool lines_complete(const u32* words) {
    u32 covered = DIGITS;
    EACH(row, 3) covered &= in_row(words, row);
    EACH(column, 9) covered &= in_column(words, column);
    return covered == DIGITS;
}

// The cell to guess at, numbered in reading order.
INLINE u32 choose(const u32* words) {
    u32 triads[9] = {}, columns[9] = {}, rows[3] = {}, boxes[3] = {}, best = 0;
    EACH(i, 27) {
        u32 second = without_lowest(words[i]);
        u32 weight = (2 * occupied(second) - occupied(without_lowest(second))) >> 9;
        triads[i / 3] += weight;
        columns[i % 9] += weight;
    }
    EACH(i, 9) {
        rows[i / 3] += triads[i];
        boxes[i % 3] += triads[i];
        columns[i] = rotate_bands(columns[i], 1) + rotate_bands(columns[i], 2);
    }
    EACH(i, 27) {
        u32 second = without_lowest(words[i]), third = without_lowest(second);
        u32 two = occupied(second), three = occupied(third), four = occupied(without_lowest(third));
        u32 rank = (two ^ three) >> 1 | (three ^ four) >> 2;
        u32 scores = (rank + rows[i / 9] + boxes[i / 3 % 3] - triads[i / 3] + columns[i % 9]) & spread(two);
        EACH(band, 3) best = larger(best, scores >> 10 * band << 22 | (WORDS * band + i));
    }
    return best & 0x7f;
}

// Leaves `cell` with the candidates `kept`. If that is one digit, it leaves the cell's peers too.
INLINE void narrow(u32* words, u32 cell, u32 kept) {
    u32 word = cell % WORDS, shift = cell / WORDS * 10, digit = kept & (kept - 1) ? 0 : kept;
    u32 by_row[3], by_column[9];
    EACH(row, 3) by_row[row] = u32(row) == word / 9 ? digit << shift : 0;
    EACH(column, 9) {
        by_column[column] = u32(column) == word % 9 ? digit * ONES : u32(column) / 3 == word % 9 / 3 ? digit << shift : 0;
    }
    EACH(i, 27) {
        u32 own = u32(i) == word ? ANY_DIGIT << shift : 0;
        words[i] = (words[i] & ~(by_row[i / 9] | by_column[i % 9] | own)) | (own & kept << shift);
    }
}

// `board` takes the lowest candidate of the best cell, and `rest` the others.
INLINE void guess(Board& board, Board& rest) {
    u32 cell = choose(board.words), word = 0;
    EACH(i, 27) word |= board.words[i] & -u32(u32(i) == cell % WORDS);
    u32 candidates = word >> cell / WORDS * 10 & ANY_DIGIT, others = candidates & (candidates - 1);
    Board copy = board;
    narrow(copy.words, cell, others);
    rest = copy;
    narrow(board.words, cell, candidates ^ others);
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
        Swept first = sweep(board.words), last = sweep(board.words);

        bool over_budget = false;
        if (!last.broken && last.open != 0) {
            if (first.open - last.open > 1) continue;
            if (guesses == 0 && (first.open != last.open || locked_out(board.words))) continue;
            over_budget = depth == DEPTH || guesses == GUESS_BUDGET;
            if (!over_budget) {
                guess(board, stack[depth++]);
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
