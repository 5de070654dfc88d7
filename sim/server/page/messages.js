// What the host sends. docs/reference.md describes it, and what the page may send back.

export const VERSION = 1;

/** @typedef {[number, number, number]} Vector In cubes; z is up. */
/** @typedef {[number, number, number, number]} Quaternion x, y, z, w. */
/** @typedef {[mesh: string, style: string, position: Vector, turn: Quaternion]} Item */
/** @typedef {{start: Vector, along: Vector}} Ray */
/** @typedef {[icon: string, text: string, tone: "plain" | "good" | "hint" | "bad"]} Saying */

/**
 * @typedef {object} Seat
 * @property {string} name
 * @property {string} face
 * @property {string} colour
 * @property {boolean} adult
 * @property {boolean} easy
 * @property {boolean} handicap
 * @property {"free" | "choosing" | "present" | "dropped" | "bot" | "left"} state
 * @property {Saying} status
 * @property {Saying} result How the tower or the card is, also while its player is ready or away.
 * @property {Saying | null} award At the end of a game.
 * @property {boolean} crowned It has the round's tallest tower.
 * @property {boolean} best It has beaten its player's earlier result on this board.
 * @property {boolean} bot
 * @property {boolean} open Anyone with the code may take it.
 * @property {boolean} away
 * @property {boolean} ready
 * @property {number} score
 * @property {number} points Of this round.
 * @property {boolean} wins
 * @property {boolean} building
 * @property {boolean} filled The base is correct, or the card is full.
 * @property {boolean} falling
 * @property {number} height
 * @property {number} laid How many pieces lie on the table.
 */

/**
 * @typedef {object} Party
 * @property {"lobby" | "shuffle" | "deal" | "build" | "stop" | "measure" | "winners"} phase
 * @property {boolean} flat Whether the game is Mini.
 * @property {boolean} paused
 * @property {boolean} waiting Whether the pause lasts until everyone is back.
 * @property {boolean} window Whether the host's window starts the game.
 * @property {boolean} room Whether one more person can join.
 * @property {number} round
 * @property {number} rounds
 * @property {number} dealt It changes with each round or board that is shown.
 * @property {{stars: number, shown: boolean, tower: boolean, remark: string} | null} solo Of one board alone.
 * @property {number | string | null} harder The next level, when that is offered.
 * @property {boolean} last
 * @property {number | null} wait Seconds until the game goes on by itself.
 * @property {number | null} caller
 * @property {string} trouble
 * @property {string[]} faces
 * @property {Seat[]} seats
 * @property {Game} game
 */

/**
 * What is played, and in the lobby what else can be.
 * @typedef {object} Game
 * @property {number | string} level
 * @property {(number | string)[]} levels
 * @property {number} length In rounds.
 * @property {number[]} lengths
 */

/**
 * In the language that the page has asked for.
 * @typedef {object} Words
 * @property {Saying | null} prompt What the player is asked to do now.
 * @property {Saying | null} call What is shouted when their turn ends.
 * @property {[title: string, text: string] | null} doubt Why ending the turn now may be a mistake.
 * @property {[number: number, text: string] | null} refusal The latest one.
 * @property {string} closed Why nobody else can join.
 */

/**
 * @typedef {object} View
 * @property {number | null} seat Whose place it shows, or null for the whole table.
 * @property {{seat: number, offset: Vector, tag: Vector}[]} places
 * @property {Item[]} scenery
 * @property {[Vector, Vector]} bounds
 */

/**
 * @typedef {object} Hand
 * @property {number} n The number of the last pointing that this answers.
 * @property {Item | null} held
 * @property {Item[]} ghost
 * @property {Vector[]} cells Those that the ghost would fill.
 * @property {number} danger From 0 to 1, at which the tower would fall.
 * @property {boolean} worrying The danger is great enough to warn of.
 * @property {Vector} anchor The point that is aimed at.
 * @property {Vector} lift From there to the held piece.
 */

/**
 * @typedef {object} Tray
 * @property {{name: string, item: Item, spare: boolean}[]} pieces
 * @property {number | null} chosen
 * @property {"" | "thinking" | "lay" | "take" | "done" | "none"} hint
 * @property {number | null} hints How many are left, or null without a limit.
 * @property {Item[]} marks
 * @property {boolean} sweep Whether there are fallen pieces to sweep up.
 * @property {[x: number, y: number, colour: string | null][][]} plans The squares of each storey.
 * @property {number} gems What the tower would earn now.
 * @property {[count: number, reason: string]} refused
 */

/**
 * What the guiding hand points at.
 * @typedef {object} Lesson
 * @property {number | null} slot
 * @property {Vector[]} cubes Their middles.
 * @property {boolean} done The button that ends the turn.
 */

/**
 * Each message replaces the parts that it names.
 * @typedef {object} State
 * @property {{seat: number | null, secret: string | null, choosing: number | null}} [you]
 * @property {Party} [party]
 * @property {Words} [words]
 * @property {[number: number, name: string][]} [sounds] The latest ones.
 * @property {{left: number, whole: number} | null} [sand]
 * @property {View | null} [view]
 * @property {Item[]} [pieces0]
 * @property {Item[]} [pieces1]
 * @property {Item[]} [pieces2]
 * @property {Item[]} [pieces3]
 * @property {Hand | null} [hand]
 * @property {Tray | null} [tray]
 * @property {Lesson | null} [lesson]
 * @property {string} [refused]
 * @property {string} [closed]
 */

/** @typedef {(message: {type: string} & Record<string, unknown>) => void} Send */
