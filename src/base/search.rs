//! Depth-first and breadth-first search over any tree.
//!
//! The caller owns the pending nodes, so a search can be paused, resumed or shared out.

use std::collections::VecDeque;

pub trait Tree {
    type Node;
    type Goal;

    /// Returns the goal if `node` is one, or else passes its children to `push`. Doing neither prunes the
    /// node.
    fn visit(&mut self, node: Self::Node, push: impl FnMut(Self::Node)) -> Option<Self::Goal>;
}

/// Finds the next goal below the nodes of `stack`, taking the child pushed last first.
#[inline(always)]
pub fn depth_first<T: Tree>(tree: &mut T, stack: &mut Vec<T::Node>) -> Option<T::Goal> {
    while let Some(node) = stack.pop() {
        if let Some(goal) = tree.visit(node, |child| stack.push(child)) {
            return Some(goal);
        }
    }
    None
}

/// Finds the next goal, level by level. Stops once `queue` is empty or holds `width` subtrees.
#[inline(always)]
pub fn breadth_first<T: Tree>(
    tree: &mut T,
    queue: &mut VecDeque<T::Node>,
    width: usize,
) -> Option<T::Goal> {
    while queue.len() < width {
        let node = queue.pop_front()?;
        if let Some(goal) = tree.visit(node, |child| queue.push_back(child)) {
            return Some(goal);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;
    use std::iter::from_fn;

    /// Counts the goals depth first, breadth first, and by a split into 16 subtrees.
    fn count_three_ways<T: Tree<Node: Clone>>(mut tree: T, root: T::Node) -> [usize; 3] {
        [1, usize::MAX, 16].map(|width| {
            let mut queue = VecDeque::from([root.clone()]);
            let shallow = from_fn(|| breadth_first(&mut tree, &mut queue, width)).count();
            let mut stack = queue.into();
            shallow + from_fn(|| depth_first(&mut tree, &mut stack)).count()
        })
    }

    struct Queens;

    impl Tree for Queens {
        type Node = Vec<usize>;
        type Goal = ();

        fn visit(&mut self, placed: Vec<usize>, push: impl FnMut(Vec<usize>)) -> Option<()> {
            let is_safe = |file: &usize| {
                placed.iter().rev().zip(1..).all(|(&f, gap)| f != *file && f.abs_diff(*file) != gap)
            };
            (0..8).filter(is_safe).map(|file| [&placed[..], &[file]].concat()).for_each(push);
            (placed.len() == 8).then_some(())
        }
    }

    #[test]
    fn eight_queens_has_92_solutions() {
        assert_eq!(count_three_ways(Queens, vec![]), [92; 3]);
    }

    struct Shots;

    impl Tree for Shots {
        type Node = (u32, u32);
        type Goal = ();

        fn visit(&mut self, (shots, sum): (u32, u32), push: impl FnMut((u32, u32))) -> Option<()> {
            if shots < 5 && sum <= 25 {
                (0..=10).map(|points| (shots + 1, sum + points)).for_each(push);
            }
            ((shots, sum) == (5, 25)).then_some(())
        }
    }

    #[test]
    fn five_shots_total_25_in_8801_ways() {
        assert_eq!(count_three_ways(Shots, (0, 0)), [8_801; 3]);
    }

    const MAZE: &[u8] = b"\
        #######\
        #S   E#\
        # ### #\
        #     #\
        #######";

    #[derive(Default)]
    struct Maze {
        seen: HashSet<usize>,
    }

    impl Tree for Maze {
        type Node = Vec<usize>;
        type Goal = Vec<usize>;

        fn visit(&mut self, path: Vec<usize>, push: impl FnMut(Vec<usize>)) -> Option<Vec<usize>> {
            let here = *path.last()?;
            if MAZE[here] == b'E' {
                return Some(path);
            }
            if MAZE[here] != b'#' && self.seen.insert(here) {
                let steps = [here + 1, here - 1, here - 7, here + 7];
                steps.into_iter().map(|next| [&path[..], &[next]].concat()).for_each(push);
            }
            None
        }
    }

    #[test]
    fn in_a_maze_depth_first_finds_a_path_and_breadth_first_the_shortest() {
        let some = depth_first(&mut Maze::default(), &mut vec![vec![8]]);
        assert_eq!(some.unwrap(), [8, 15, 22, 23, 24, 25, 26, 19, 12]);
        let shortest = breadth_first(&mut Maze::default(), &mut [vec![8]].into(), usize::MAX);
        assert_eq!(shortest.unwrap(), [8, 9, 10, 11, 12]);
    }
}
